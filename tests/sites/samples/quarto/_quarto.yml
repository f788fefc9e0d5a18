project:
  type: website
website:
  search: false
