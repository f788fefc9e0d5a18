import nextra from 'nextra'

export default nextra({ unstable_shouldAddLocaleToLinks: true })({
  images: { unoptimized: true },
  i18n: { defaultLocale: 'en', locales: ['en', 'de'] },
})
