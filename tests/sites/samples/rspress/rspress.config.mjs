export default {
  lang: 'en',
  markdown: { link: { checkAnchors: true, checkDeadLinks: true } },
  locales: [
  ],
}
