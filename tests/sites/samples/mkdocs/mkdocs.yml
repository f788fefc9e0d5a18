site_name: Kettle
site_url: https://kettle.example/
theme:
  name: material
  font: false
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
