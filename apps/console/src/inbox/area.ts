import { IconInbox } from '@tabler/icons-react';
import { page, type Area } from '../area.js';

export default {
  order: 10,
  sections: [
    {
      to: '/',
      label: 'Inbox',
      icon: IconInbox,
      also: ['/cases', '/tasks', '/processes', '/questions', '/start'],
    },
  ],
  routes: [
    page('/', async () => (await import('./inbox-page.js')).InboxPage),
    page('cases/:id', async () => (await import('../cases/case-page.js')).CasePage),
    page('tasks/:id', async () => (await import('../tasks/task-page.js')).TaskPage),
    page('processes/:id', async () => (await import('../tasks/process-page.js')).ProcessPage),
    page('questions', async () => (await import('../questions/questions-page.js')).QuestionsPage),
    page('start', async () => (await import('../start/startable-page.js')).StartablePage),
    page('start/:key', async () => (await import('../start/start-page.js')).StartPage),
  ],
} satisfies Area;
