// The benchmark's page. It imports the built package as a plain module.
import { doJobs } from './client/jobs.ts';

const server = new URL('.', location.href).href;
const [current, earlier] = [`${server}index.js`, `${server}earlier/index.js`];
await doJobs({ current: () => import(current), earlier: () => import(earlier) }, server);
