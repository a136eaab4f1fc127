import { element } from './element.ts';
import type { Entry } from './entry.ts';
import {
  type Choice,
  type Filter,
  orderChoices,
  passing,
  rankChoices,
  STATUSES,
  searchFilter,
  sorted,
  valueChoices,
} from './query.ts';

/** A set of choices on the page. `counted` shows, for each, how many assets it would leave. */
interface Control<Action> {
  name: string;
  node: HTMLElement;
  choices: Choice<Action>[];
  counted(counts: number[]): void;
}

function statusButtons(): Control<Filter> {
  const counters = STATUSES.map(() => element('b', {}));
  const labels = STATUSES.map(({ label }, index) =>
    element(
      'label',
      {},
      element('input', { type: 'radio', name: 'status', value: label }),
      `${label} `,
      counters[index],
    ),
  );
  function counted(counts: number[]): void {
    for (const [index, count] of counts.entries()) {
      counters[index].textContent = count.toLocaleString('en');
      labels[index].className = count > 0 ? STATUSES[index].label.toLowerCase() : 'none';
    }
  }
  const node = element('div', { className: 'statuses', role: 'radiogroup', ariaLabel: 'Status' }, ...labels);
  return { name: 'status', node, choices: STATUSES, counted };
}

function menu<Action>(name: string, choices: Choice<Action>[]): Control<Action> {
  const options = choices.map(({ label }) => element('option', { value: label }, label));
  function counted(counts: number[]): void {
    for (const [index, count] of counts.entries())
      options[index].text = `${choices[index].label} (${count.toLocaleString('en')})`;
  }
  return {
    name,
    node: element('select', { name, ariaLabel: name, hidden: choices.length < 2 }, ...options),
    choices,
    counted,
  };
}

function chosenIn<Action>(state: URLSearchParams, { name, choices }: Control<Action>): Choice<Action> {
  return choices.find(({ label }) => label === state.get(name)) ?? choices[0];
}

/** The search, the filters and the order. Their state is a query string, which the address keeps. */
export class Controls {
  readonly form: HTMLFormElement;
  readonly #search = element('input', {
    type: 'search',
    name: 'search',
    placeholder: 'Search names, ranks, outputs and messages',
    ariaLabel: 'Search',
  });
  readonly #filters: Control<Filter>[];
  readonly #order: Control<(first: Entry, second: Entry) => number>;

  constructor(private readonly entries: Entry[]) {
    this.#filters = [
      statusButtons(),
      menu(
        'kind',
        valueChoices(entries, 'All kinds', ({ stats }) => stats.kind),
      ),
      menu(
        'job',
        valueChoices(entries, 'All jobs', ({ job }) => job),
      ),
      menu('rank', rankChoices(entries)),
    ];
    this.#order = menu('sort', orderChoices(entries));
    const [statuses, ...menus] = [...this.#filters, this.#order].map(({ node }) => node);
    this.form = element('form', {}, statuses, this.#search, ...menus);
    this.form.addEventListener('submit', (event) => event.preventDefault());
  }

  get state(): URLSearchParams {
    return new URLSearchParams([...new FormData(this.form)] as string[][]);
  }

  set state(state: URLSearchParams) {
    this.#search.value = state.get('search') ?? '';
    for (const control of [...this.#filters, this.#order] as Control<unknown>[])
      (this.form.elements.namedItem(control.name) as RadioNodeList).value = chosenIn(state, control).label;
  }

  /** The entries to show, in order. Each choice's count follows the search and the other filters. */
  select(): Entry[] {
    const { state } = this;
    const found = passing(this.entries, [searchFilter(this.#search.value)]);
    const chosen = this.#filters.map((control) => chosenIn(state, control).action);
    for (const [index, { choices, counted }] of this.#filters.entries()) {
      const left = passing(found, chosen.toSpliced(index, 1));
      counted(choices.map(({ action }) => left.filter(action).length));
    }
    return sorted(passing(found, chosen), chosenIn(state, this.#order).action);
  }
}
