//! The page's library, in a folder, so that it is the same at every port and in every browser.
//!
//! ```text
//! ID.entry   {"format":"ainthu-library","version":1,"id":ID,"revision":"…","name":"…","time":…,…}
//! ID.json    the game or the study, as the page wrote it
//! lock       held during each request, since several servers may share the folder
//! ```
//!
//! `time` is in milliseconds since 1970. The rest of an entry is the page's summary of the work.

use std::{
    fs::{self, File},
    path::PathBuf,
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::guard::unguessable;
use crate::support::{files, version::Versions};

const FORMAT: &str = "ainthu-library";
const VERSIONS: Versions = Versions(&[1]);
const GONE: &str = "that is no longer in the library";

pub struct Library(pub PathBuf);

/// The methods of `Library` in `web/page/engine/library.d.ts`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Errand {
    List,
    Read {
        id: String,
    },
    Write {
        place: Option<Place>,
        summary: Map<String, Value>,
        text: String,
    },
    Rename {
        id: String,
        name: String,
    },
    Delete {
        id: String,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    id: String,
    revision: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    format: String,
    version: u64,
    #[serde(flatten)]
    place: Place,
    name: String,
    time: u64,
    #[serde(flatten)]
    summary: Map<String, Value>,
}

impl Library {
    pub fn run(&self, errand: Errand) -> Result<Value> {
        let folder = self.0.display();
        let _lock = (self.lock()).with_context(|| format!("cannot use the library in {folder}"))?;
        Ok(match errand {
            Errand::List => json!(self.list()?),
            Errand::Read { id } => {
                let place = self.entry(&id)?.place;
                json!({ "place": place, "text": fs::read_to_string(self.file(&id, "json")?)? })
            }
            Errand::Write {
                place,
                summary,
                text,
            } => json!(self.write(place, summary, &text)?),
            Errand::Rename { id, name } => json!(self.store(&Entry {
                name,
                ..self.entry(&id)?
            })?),
            Errand::Delete { id } => {
                if self.entry(&id).is_ok() {
                    fs::remove_file(self.file(&id, "entry")?)?;
                    fs::remove_file(self.file(&id, "json")?)?;
                }
                Value::Null
            }
        })
    }

    fn lock(&self) -> Result<File> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.0)?;
        let lock = File::options()
            .append(true)
            .read(true)
            .create(true)
            .open(self.0.join("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn file(&self, id: &str, ending: &str) -> Result<PathBuf> {
        let is_ours = id.len() == 32 && id.bytes().all(|it| it.is_ascii_hexdigit());
        ensure!(is_ours, GONE);
        Ok(self.0.join(id).with_extension(ending))
    }

    fn entry(&self, id: &str) -> Result<Entry> {
        let bytes = fs::read(self.file(id, "entry")?).ok().context(GONE)?;
        let entry: Entry = serde_json::from_slice(&bytes)?;
        ensure!(entry.format == FORMAT && entry.place.id == id, GONE);
        VERSIONS.check(entry.version)?;
        Ok(entry)
    }

    /// An entry that cannot be read hides no other, and is left as it is.
    fn list(&self) -> Result<Vec<Entry>> {
        let read = |path: PathBuf| {
            let entry = self.entry(path.file_stem()?.to_str()?);
            entry
                .inspect_err(|error| log::error!("cannot read {}: {error:#}", path.display()))
                .ok()
        };
        Ok(files::files_in(&self.0, "entry")?
            .into_iter()
            .filter_map(read)
            .collect())
    }

    fn write(
        &self,
        place: Option<Place>,
        summary: Map<String, Value>,
        text: &str,
    ) -> Result<Place> {
        let old = place.as_ref().and_then(|it| self.entry(&it.id).ok());
        let own = place.filter(|place| old.as_ref().is_some_and(|old| old.place == *place));
        let entry = Entry {
            format: FORMAT.into(),
            version: VERSIONS.newest(),
            place: Place {
                id: own.map_or_else(unguessable, |it| it.id),
                revision: unguessable(),
            },
            name: old.map(|it| it.name).unwrap_or_default(),
            time: SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64,
            summary,
        };
        // In this order, no entry is ever without its work.
        files::write_atomically(&self.file(&entry.place.id, "json")?, text.as_bytes())?;
        self.store(&entry)?;
        Ok(entry.place)
    }

    fn store(&self, entry: &Entry) -> Result<()> {
        let path = self.file(&entry.place.id, "entry")?;
        files::write_atomically(&path, &serde_json::to_vec(entry)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "0123456789abcdef0123456789abcdef";

    #[test]
    fn version_1_opens_whole_and_a_later_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let library = Library(folder.path().into());
        let run = |errand| library.run(serde_json::from_value(errand).unwrap());
        let keep = |ending, text: &str| fs::write(library.file(ID, ending).unwrap(), text).unwrap();
        let entry = format!(
            r#"{{"format":"ainthu-library","version":1,"id":"{ID}","revision":"r","name":"Sunday","time":5,"kind":"game","moves":3}}"#
        );
        keep("entry", &entry);
        keep("json", "{}");
        let listed = run(json!({ "type": "list" })).unwrap();
        assert_eq!(listed, json!([entry.parse::<Value>().unwrap()]));
        let read = run(json!({ "type": "read", "id": ID })).unwrap();
        assert_eq!(read["text"], "{}");
        assert!(run(json!({ "type": "read", "id": "../lock" })).is_err());

        keep("entry", &entry.replace(r#""version":1"#, r#""version":2"#));
        let write = json!({ "type": "write", "place": read["place"], "summary": {}, "text": "1" });
        assert_ne!(run(write).unwrap()["id"], ID);
        run(json!({ "type": "delete", "id": ID })).unwrap();
        assert_eq!(fs::read(library.file(ID, "json").unwrap()).unwrap(), b"{}");
    }
}
