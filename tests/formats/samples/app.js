// Menu
export default {
  Open: 'Open',
  Hello: 'Hello {name}',
  Close: 'Close',
}
