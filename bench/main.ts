import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { cac } from 'cac';
import type { Suite } from './suite.ts';

const suites = new Map<string, Suite>();
for (const file of readdirSync(new URL('suites', import.meta.url))) {
  suites.set(basename(file, '.ts'), (await import(`./suites/${file}`)).suite);
}

const cli = cac('npm run bench --');
const command = cli.command('[...suites]', `Any of ${[...suites.keys()].join(', ')}; all by default`);
for (const [name, help] of new Map([...suites.values()].flatMap((suite) => Object.entries(suite.options)))) {
  command.option(`--${name} <value>`, help);
}
command.action(async (chosen: string[], options: Record<string, string | undefined>) => {
  for (const name of chosen.length > 0 ? chosen : suites.keys()) {
    const suite = suites.get(name);
    if (!suite) throw new Error(`There is no suite "${name}".`);
    console.log(`\n${name}`);
    const scratch = mkdtempSync(join(tmpdir(), 'vrkiln-bench-'));
    try {
      await suite.run({ options, shared: process.env.VRKILN_SHARED, scratch });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
});
cli.help().parse(process.argv, { run: false });
await cli.runMatchedCommand();
