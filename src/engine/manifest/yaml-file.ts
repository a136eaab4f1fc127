import { readFileSync, statSync } from 'node:fs';
import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml';
import { cached } from '../../core/cached.ts';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import type { Mistake } from './mistakes.ts';
import { asPlainYaml, unseenCause } from './pasted-text.ts';

const MAX_BYTES = 8 * 2 ** 20;
const MAX_ALIAS_EXPANSIONS = 100_000;
/** Finding each one's line takes a search of the file. */
const MAX_LISTED_MISTAKES = 100;

const HINTS: Record<string, string> = {
  BAD_DQ_ESCAPE: "Put a path with backslashes in 'single quotes', or use forward slashes.",
  TAG_RESOLVE_FAILED: 'Quote a pattern that starts with "!".',
  BAD_ALIAS: 'Quote a pattern that starts with "*".',
  RESOURCE_EXHAUSTION: 'The brackets or indents go too deep.',
  TAB_AS_INDENT: 'Indent with spaces.',
};

export interface YamlFile {
  data: unknown;
  /** Whether an anchor is defined below this top-level key. */
  holdsAnchor(key: string): boolean;
  /** An error that gives each mistake's line and column. */
  refuse(mistakes: Mistake[]): UsageError;
}

function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is over the 8 MB limit for a manifest. Use globs');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file. "vrkiln init DIR" writes one',
      EISDIR: 'it is a folder. Name the manifest in it, or write one with "vrkiln init"',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
    };
    throw new UsageError(`${path}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  }
}

/** The pair for `key` in a map, or in the maps that it merges. */
function findPair(document: Document, node: unknown, key: string): { key: Node; value: Node | null } | undefined {
  if (isAlias(node)) return findPair(document, node.resolve(document), key);
  if (isSeq(node)) return node.items.map((item) => findPair(document, item, key)).find(Boolean);
  if (!isMap<Node, Node | null>(node)) return undefined;
  const named = (name: string): typeof node.items =>
    node.items.filter((pair) => isScalar(pair.key) && (pair.key.source ?? String(pair.key.value)) === name);
  return (
    named(key)[0] ??
    named('<<')
      .map((pair) => findPair(document, pair.value, key))
      .find(Boolean)
  );
}

/** The offset of the mistake, or of the nearest key above it that is in the file. */
function offsetOf(document: Document, { path, inKey }: Mistake): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const item = isSeq<Node>(node) ? node.items[Number(key)] : undefined;
    const pair = isSeq(node) ? item && { key: item, value: item } : findPair(document, node, String(key));
    if (!pair) return offset;
    offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  const isValue = !inKey && (isScalar(node) ? node.source !== '' : (isSeq(node) || isMap(node)) && node.flow);
  return (isValue && (node as Node).range?.[0]) || offset;
}

/** Refuses repeated keys, and aliases that lead nowhere or in a circle. */
function checkNodes(document: Document, refusal: (node: Node, message: string) => UsageError): void {
  const anchors = new Map<string | undefined, Node>();
  const keysByMap = new Map<unknown, Set<unknown>>();
  visit(document, {
    Node(role, node, ancestors) {
      if (isAlias(node)) {
        const anchored = anchors.get(node.source);
        if (!anchored) throw refusal(node, `There is no anchor named "${node.source}". ${HINTS.BAD_ALIAS}`);
        if (ancestors.includes(anchored))
          throw refusal(node, `"*${node.source}" is inside its own anchor. Move it out.`);
      }
      anchors.set(node.anchor, node);
      if (role !== 'key' || !isScalar(node) || typeof node.value === 'symbol') return;
      // Names stay as they were typed: the job 2027.10 is not the number 2027.1.
      node.value = node.source ?? node.value;
      const keys = cached(keysByMap, ancestors.at(-2), () => new Set());
      if (keys.has(node.value)) throw refusal(node, 'Map keys must be unique.');
      keys.add(node.value);
    },
  });
}

export function readYamlFile(path: string): YamlFile {
  const text = asPlainYaml(readText(path));
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys grows with the square of their number.
  const document = parseDocument(text, {
    merge: true,
    uniqueKeys: false,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
  const at = (offset: number, message: string): string => {
    const { line, col } = lineCounter.linePos(offset);
    const [start, end] = lineCounter.lineStarts.slice(line - 1, line + 1);
    return `${path}:${line}:${col}: ${message}${unseenCause(text.slice(start, end))}`;
  };

  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new UsageError(at(fault.pos[0], `${fault.message}. ${HINTS[fault.code] ?? ''}`.trim()));
  checkNodes(document, (node, message) => new UsageError(at(node.range?.[0] ?? 0, message)));

  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSIONS });
  } catch (error) {
    throw new UsageError(at(0, `${messageOf(error)}.`));
  }
  return {
    data,
    holdsAnchor(key) {
      let found = false;
      visit(findPair(document, document.contents, key)?.value ?? null, {
        Node(_, node) {
          found ||= node.anchor !== undefined;
        },
      });
      return found;
    },
    refuse: (mistakes) =>
      new UsageError(
        mistakes
          .slice(0, MAX_LISTED_MISTAKES)
          .map((mistake) => ({ ...mistake, offset: offsetOf(document, mistake) }))
          .sort((a, b) => a.offset - b.offset)
          .map(({ offset, path, message }) => at(offset, `${path.join('.') || 'The manifest'} ${message}`))
          .concat(mistakes.length > MAX_LISTED_MISTAKES ? `And ${mistakes.length - MAX_LISTED_MISTAKES} more.` : [])
          .join('\n'),
      ),
  };
}
