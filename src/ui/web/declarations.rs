//! Holds the page's types to the messages. `UPDATE_MESSAGES=1 cargo test declarations` rewrites them.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::messages::{Question, Reply, Search};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/engine/messages.d.ts");
const HEADING: &str =
    "// Made from the types in src/ui/web/messages.rs: see declarations.rs there.\n";

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let name = T::ident(&self.config);
        let declaration = T::decl(&self.config);
        let lines: Vec<&str> = declaration.lines().map(str::trim_end).collect();
        let text = format!("\nexport {}\n", lines.join("\n"));
        if self.by_name.insert(name, text).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_s_types_are_those_of_the_messages() {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        by_name: BTreeMap::new(),
    };
    all.visit::<Question>();
    all.visit::<Search>();
    all.visit::<Reply>();
    let made = HEADING.to_string() + &all.by_name.into_values().collect::<String>();
    if std::env::var_os("UPDATE_MESSAGES").is_some() {
        std::fs::write(FILE, &made).unwrap();
    }
    let kept = std::fs::read_to_string(FILE).unwrap().replace('\r', "");
    assert!(kept == made, "run this test with UPDATE_MESSAGES=1");
}
