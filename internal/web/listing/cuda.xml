<lexer>
  <config>
    <name>CUDA</name>
  </config>
  <rules>
    <state name="root">
      <!-- Each rule that is tried costs a match, so the commonest come first. -->
      <rule pattern="([^\w/#&quot;'.]+|[a-zA-Z]\b(?!\(|&lt;&lt;&lt;))+"><token type="Text"/></rule>
      <rule pattern="\.?\d([eEpP][-+]|[\w.'])*"><token type="LiteralNumber"/></rule>
      <rule pattern="(?x: void|bool|signed|unsigned|dim3|size_t|u?int\d+_t|__nv_bfloat162?
        |(u?(char|short|int|long)|float|double|(__)?half)[1-4]?)\b">
        <token type="KeywordType"/>
      </rule>
      <rule pattern="(?x: __[a-z_]+__|alignas|asm|auto|break|case|class|const|constexpr|continue|decltype|default|do|else|enum
        |extern|false|for|goto|if|inline|namespace|nullptr|operator|return|sizeof|static|struct
        |switch|template|true|typedef|typename|union|using|volatile|while|static_assert|[a-z]+_cast)\b">
        <token type="Keyword"/>
      </rule>
      <rule pattern="(threadIdx|blockIdx|blockDim|gridDim|warpSize)\b"><token type="NameBuiltin"/></rule>
      <rule pattern="(?&gt;\w+)(?=\(|&lt;&lt;&lt;)"><token type="NameFunction"/></rule>
      <rule pattern="\w+|\.|/(?![/*])"><token type="Text"/></rule>
      <rule pattern="//.*|/\*[\s\S]*?(\*/|\z)"><token type="Comment"/></rule>
      <rule pattern="#[ \t]*\w+([ \t]*&lt;[\w./]+&gt;)?"><token type="CommentPreproc"/></rule>
      <rule pattern="&quot;(\\.|[^&quot;\\\n])*&quot;?|'(\\.|[^'\\\n])*'?"><token type="LiteralString"/></rule>
      <rule pattern="."><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
