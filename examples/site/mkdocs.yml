site_name: Kettle
theme:
  name: material
markdown_extensions:
  - attr_list
plugins:
  - search
nav:
  - Home: index.md
  - Making tea: guide/brew.md
