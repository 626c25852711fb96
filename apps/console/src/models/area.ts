import { IconSchema } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

const editor = () => import('./editor/editor-pages.js');
const wide = true;

export default {
  order: 50,
  sections: [
    {
      to: '/models',
      label: 'Models',
      icon: IconSchema,
      roles: [Roles.modellers, Roles.supervisors, Roles.operators, Roles.auditors],
    },
  ],
  routes: [
    page('models', async () => (await import('./models-page.js')).ModelsPage),
    page('models/changes', async () => (await import('./models-page.js')).ChangesPage),
    page('models/changes/:id', async () => (await import('./change-page.js')).ChangePage),
    page('models/:kind/:key', async () => (await import('./model-page.js')).ModelPage),
    page('models/new', async () => (await editor()).NewModelPage, { wide }),
    page('models/changes/:id/edit', async () => (await editor()).ReworkPage, { wide }),
    page('models/:kind/:key/edit', async () => (await editor()).EditModelPage, { wide }),
  ],
} satisfies Area;
