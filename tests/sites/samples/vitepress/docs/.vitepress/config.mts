export default {
  locales: {
  },
  themeConfig: {
    nav: [{ text: 'Start', link: '/' }],
    sidebar: [
      { text: 'Handbook', base: '/guide/', items: [{ text: 'Daily care', link: '/care' }] },
      { text: 'Brewing tea', link: '/guide/brew' },
    ],
  },
}
