import { generateStaticParamsFor, importPage } from 'nextra/pages'

export const generateStaticParams = generateStaticParamsFor('mdxPath')

export default async function Page({ params }) {
  const { mdxPath, lang } = await params
  const { default: Content } = await importPage(mdxPath, lang)
  // What Nextra's middleware does with an address that has no language.
  const a = ({ href, children }) => <a href={href.replace(/^\//, `/${lang}/`)}>{children}</a>
  return <Content components={{ a }} />
}
