// npm run build [-- TARGET...]
import { build } from './build/targets.js';
import { main } from './processes.js';

await main(() => build(process.argv.slice(2)));
