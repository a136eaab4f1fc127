/** An element that the page's HTML always has. */
export const find = <Found extends HTMLElement = HTMLElement>(selector: string): Found =>
  document.querySelector(selector) as Found;

/** Makes a button a switch. Returns a function that sets it. */
export function asSwitch(button: HTMLElement, onChange: (isOn: boolean) => void): (isOn: boolean) => void {
  function set(isOn: boolean): void {
    button.ariaPressed = String(isOn);
    onChange(isOn);
  }
  button.onclick = () => set(button.ariaPressed !== 'true');
  return set;
}

export function enableCopyButtons(): void {
  for (const button of document.querySelectorAll<HTMLElement>('[data-copies]')) {
    const label = button.textContent;
    button.onclick = async () => {
      await navigator.clipboard.writeText(find(button.dataset.copies ?? '').textContent ?? '');
      button.textContent = 'Copied';
      setTimeout(() => button.replaceChildren(label ?? ''), 1200);
    };
  }
}
