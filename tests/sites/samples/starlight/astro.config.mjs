import starlight from '@astrojs/starlight';
import { defineConfig, passthroughImageService } from 'astro/config';

export default defineConfig({
  base: '/manual',
  image: { service: passthroughImageService() },
  integrations: [
    starlight({
      title: 'Kettle',
      pagefind: false,
      locales: { root: { label: 'English', lang: 'en' }, de: { label: 'Deutsch', lang: 'de' } },
    }),
  ],
});
