import AdmZip from 'adm-zip';

export function zipOf(files) {
  const zip = new AdmZip({ noSort: true });
  // Named afterwards, since the library tidies a name that it is given.
  for (const [index, [name, content]] of Object.entries(files).entries())
    zip.addFile(`${index}`, Buffer.from(content)).entryName = name;
  return zip.toBuffer();
}

/** Where fields lie in an entry of a ZIP archive's central directory. */
const FIELDS = { compressedSize: 20, size: 24, attributes: 38 };

/** Makes the archive's last entry declare something else. */
export function declaring(archive, field, value) {
  archive.writeUInt32LE(value, archive.lastIndexOf('PK\x01\x02') + FIELDS[field]);
  return archive;
}

/** Makes the archive declare so many entries. */
export function countedAs(archive, entries) {
  const end = archive.lastIndexOf('PK\x05\x06');
  for (const field of [8, 10]) archive.writeUInt16LE(entries, end + field);
  return archive;
}
