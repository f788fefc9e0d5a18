site_name: Kettle
site_url: https://kettle.example/
theme:
  name: material
  font: false
nav:
  - index.md
  - Handbook:
      - guide/brew.md
      - Daily care: guide/care.md
      - guide/safety.md
  - Small print: legal.md
validation:
  anchors: warn
markdown_extensions:
  - attr_list
  - pymdownx.snippets:
      check_paths: true
plugins:
  - i18n:
      languages:
        - locale: en
          name: English
          default: true
        - locale: de
          name: Deutsch
