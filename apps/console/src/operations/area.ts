import { IconActivityHeartbeat } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

export default {
  order: 60,
  sections: [
    {
      to: '/operations',
      label: 'Operations',
      icon: IconActivityHeartbeat,
      roles: [Roles.operators, Roles.auditors],
    },
  ],
  routes: [
    page('operations', async () => (await import('./attention-page.js')).AttentionPage),
    page('operations/activity', async () => (await import('./activity-page.js')).ActivityPage),
  ],
} satisfies Area;
