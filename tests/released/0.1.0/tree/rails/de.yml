de:
  # Mail
  subject: Deine Quittung
  thanks: "Тханк ыоу, %{name}"
  parcels:
    one: Оне парцел
    other: "%{count} парцелс"
