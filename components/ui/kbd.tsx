export const MODIFIER = globalThis.navigator?.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export function Kbd({ children }: { children: string }) {
  return (
    <kbd className="inline-grid h-4.5 min-w-4.5 place-items-center rounded border border-current/25 px-1 font-sans text-[11px] leading-none font-medium max-md:hidden">
      {children}
    </kbd>
  );
}
