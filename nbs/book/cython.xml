<?xml version="1.0" encoding="UTF-8"?>
<!-- Highlighting for the kernels: Python's, with Cython's keywords and C's types. -->
<language name="Cython" version="1" kateversion="5.0" section="Sources" extensions="*.pyx">
  <highlighting>
    <contexts>
      <context name="Code" attribute="Text" lineEndContext="#stay">
        <RegExpr attribute="Keyword" String="\b(cdef|cpdef|ctypedef|cimport|extern|inline|struct|enum|fused|const|nogil|noexcept|sizeof|NULL)\b"/>
        <RegExpr attribute="Type" String="\b(void|bint|char|short|int|long|unsigned|float|double|\w+_t)\b"/>
        <IncludeRules context="##Python"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Text" defStyleNum="dsNormal"/>
      <itemData name="Keyword" defStyleNum="dsKeyword"/>
      <itemData name="Type" defStyleNum="dsDataType"/>
    </itemDatas>
  </highlighting>
</language>
