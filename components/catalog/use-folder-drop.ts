import { useEffect, useEffectEvent, useState } from 'react';

/** Makes the whole window take dropped files, and says whether some are being held over it. */
export function useFolderDrop(onDrop: (entries: (FileSystemEntry | null)[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setIsOver(event.type === 'dragleave' ? event.relatedTarget !== null : event.type !== 'drop');
    // The entries can be taken only while the event is being handled.
    if (event.type === 'drop') onDrop([...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()));
  });
  useEffect(() => {
    const listening = new AbortController();
    // The dialog opens under the pointer, and an element takes no drop unless its `dragenter` was accepted too.
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, handle, listening);
    return () => listening.abort();
  }, []);
  return isOver;
}
