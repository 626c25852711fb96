import { IconInbox } from '@tabler/icons-react';
import { page, type Area } from '../area.js';

export default {
  order: 10,
  sections: [{ to: '/', label: 'Inbox', icon: IconInbox, also: ['/cases', '/tasks'] }],
  routes: [
    page('/', async () => (await import('./inbox-page.js')).InboxPage),
    page('cases/:id', async () => (await import('../cases/case-page.js')).CasePage),
    page('tasks/:id', async () => (await import('../tasks/task-page.js')).TaskPage),
  ],
} satisfies Area;
