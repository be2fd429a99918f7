<lexer>
  <config>
    <name>PTX</name>
  </config>
  <rules>
    <state name="root">
      <rule pattern="\s+"><token type="Text"/></rule>
      <rule pattern="//.*"><token type="Comment"/></rule>
      <rule pattern="/\*[\s\S]*?(\*/|\z)"><token type="Comment"/></rule>
      <rule pattern="&quot;[^&quot;\n]*&quot;?"><token type="LiteralString"/></rule>
      <rule pattern="\.\w+"><token type="Keyword"/></rule>
      <rule pattern="%[\w.]+"><token type="NameBuiltin"/></rule>
      <rule pattern="\d[\w.]*"><token type="LiteralNumber"/></rule>
      <rule pattern="(?&gt;[a-z]\w*)\.[\w.:]+|(bra|ret|exit|call|trap)\b"><token type="NameFunction"/></rule>
      <rule pattern="[\w$]+|[^\w\s/&quot;.%$]+|."><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
