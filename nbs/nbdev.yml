project:
  output-dir: _docs

website:
  title: "famhap"
  site-url: "/"
  description: "Haplotype statistics: family association tests and Y-STR match probabilities"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
