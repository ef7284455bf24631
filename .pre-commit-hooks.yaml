- id: lm-lsp
  name: lm-lsp
  description: Check the spelling and grammar of prose.
  entry: lm-lsp check --format compact
  language: python
  files: (?i)\.(txt|md|markdown|mdx|qmd|tex|rst|adoc|asciidoc|typ|org|html?)$
  exclude: (?i)(^|/)(requirements[^/]*|constraints|CMakeLists|robots)\.txt$
  require_serial: true
