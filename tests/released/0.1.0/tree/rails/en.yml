en:
  # Mail
  subject: Your receipt
  thanks: "Thank you, %{name}"
  parcels:
    one: One parcel
    other: "%{count} parcels"
