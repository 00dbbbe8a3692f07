/* FAMHAP_CLONES compiles a function for each vector width and picks one at load time. */
#include <limits.h> /* defines __GLIBC__, whose loader makes the choice */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define FAMHAP_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FAMHAP_CLONES
#endif
