import { IconUsers } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

export default {
  order: 11,
  sections: [{ to: '/team', label: 'Team', icon: IconUsers, roles: [Roles.supervisors, Roles.auditors] }],
  routes: [page('team', async () => (await import('./team-page.js')).TeamPage)],
} satisfies Area;
