import { useHotkeys } from 'react-hotkeys-hook';

const TEXT_ENTRY = 'textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable], .monaco-editor';

const isWithin = ({ target }: KeyboardEvent, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

interface Options {
  enabled?: boolean;
  whileTyping?: boolean;
}

/** A shortcut. It stays out of the way of dialogs, menus and typing, and leaves Enter to whatever has focus. */
export function useKey(
  keys: string,
  act: (event: KeyboardEvent) => void,
  { enabled, whileTyping }: Options = {},
): void {
  useHotkeys(keys, act, {
    enabled,
    // Symbols are known by what they type, since their places differ between keyboards.
    useKey: /^\W$/.test(keys),
    ignoreModifiers: /^\W$/.test(keys),
    preventDefault: true,
    enableOnFormTags: true,
    ignoreEventWhen: (event) =>
      isWithin(event, '[role=dialog], [role=menu]') ||
      (!whileTyping && isWithin(event, TEXT_ENTRY)) ||
      (keys === 'enter' && isWithin(event, 'a, button, input, summary')),
  });
}
