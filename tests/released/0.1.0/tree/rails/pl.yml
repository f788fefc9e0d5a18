pl:
  # Mail
  subject: Ыоур рецеипт
  thanks: "Тханк ыоу, %{name}"
  parcels:
    one: Оне парцел
    few: "%{count} парцелс"
    many: "%{count} парцелс"
    other: "%{count} парцелс"
