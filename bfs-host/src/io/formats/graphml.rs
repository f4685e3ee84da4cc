//! GraphML: the nodes and edges of one graph, nested graphs included. All data is ignored.

use std::borrow::Cow;
use std::error::Error;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::Direction;
use crate::io::ids::{Gatherer, Numbering};
use crate::io::rows::{Claims, IdRows, IdRule, Tally};
use crate::io::text::MAX_LINE_BYTES;
use crate::io::{Dataset, Fault, Load, Options, Parsed, Remedy, Source};

/// The deepest nesting of elements.
const MAX_DEPTH: usize = 1000;

/// An element that is open.
#[derive(Clone, Copy)]
enum Element {
    Root,
    Graph {
        directed: Option<bool>,
    },
    /// A node or an edge, which may hold a graph.
    Part,
    Other,
}

struct Document<'a> {
    options: &'a Options,
    ids: IdRule<'a>,
    edges: Gatherer<'a>,
    open: Vec<Element>,
    /// Whether the outermost graph is directed, once it has begun.
    directed: Option<bool>,
    has_weights: bool,
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let numbering = Numbering::default();
    let mut document = Document {
        options: load.options,
        ids: IdRule::new(load, false),
        edges: Gatherer::new(&numbering),
        open: Vec::new(),
        directed: None,
        has_weights: false,
    };
    let mut xml = quick_xml::Reader::from_reader(Tracked {
        input: BufReader::new(source.into_reader()),
        line: 1,
        event_bytes: 0,
    });
    xml.config_mut().expand_empty_elements = true;
    (document.read(&mut xml)).map_err(|fault| fault.on_line(xml.get_ref().line))?;

    let edges = document.edges.finish()?;
    if edges.count() == 0 {
        return Err(Fault::new("the GraphML file holds no nodes"));
    }
    load.has_weights = document.has_weights;
    let direction = match document.directed {
        Some(false) => Direction::Undirected,
        _ => Direction::Directed,
    };
    let mut rows = IdRows::new(numbering, edges, Tally::default(), Claims::default())?;
    rows.unify_declared(load.options.exact_ids)?;
    rows.build(direction, load)
}

impl Document<'_> {
    fn read(&mut self, xml: &mut quick_xml::Reader<Tracked<impl Read>>) -> Parsed<()> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            xml.get_mut().event_bytes = 0;
            match xml.read_event_into(&mut buffer)? {
                Event::Start(_) if self.open.len() == MAX_DEPTH => {
                    let reason = format!("the XML is nested past the limit of {MAX_DEPTH} levels");
                    return Err(Fault::new(reason));
                }
                Event::Start(tag) => {
                    let element = self.start(&tag)?;
                    self.open.push(element);
                }
                Event::End(_) => drop(self.open.pop()),
                Event::Eof if self.open.is_empty() => return Ok(()),
                Event::Eof => return Err(Fault::new("the XML ends early: the file is truncated")),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &BytesStart) -> Parsed<Element> {
        let name = tag.local_name().into_inner();
        Ok(match (self.open.last().copied(), name) {
            (None, "graphml") => Element::Root,
            (None, _) => {
                return Err(Fault::expected(
                    "the element graphml",
                    Some(name.as_bytes()),
                ));
            }
            (Some(Element::Root), "graph") if self.directed.is_some() => {
                return Err(Fault::new(
                    "a second graph starts here; save each in a file of its own",
                ));
            }
            (Some(Element::Root | Element::Part), "graph") => {
                let stated = choice(tag, "edgedefault", &["directed"], &["undirected"])?;
                let asked = self
                    .options
                    .direction
                    .map(|asked| asked == Direction::Directed);
                let directed = stated.or(asked);
                self.directed.get_or_insert(directed == Some(true));
                Element::Graph { directed }
            }
            (Some(Element::Root), "key") => {
                let name = attribute(tag, "attr.name")?.unwrap_or_default();
                self.has_weights |= name.eq_ignore_ascii_case("weight")
                    && attribute(tag, "for")?.is_none_or(|part| part != "node" && part != "graph");
                Element::Other
            }
            // A self-loop gives the node a number, and no edge.
            (Some(Element::Graph { .. }), "node") => self.add(tag, ["id", "id"], None)?,
            (Some(Element::Graph { directed }), "edge") => {
                let own = choice(tag, "directed", &["true", "1"], &["false", "0"])?;
                let directed = own.or(directed).ok_or_else(|| {
                    Fault::new("the edge has no direction, and its graph has no edgedefault")
                        .advise(Remedy::Directed, "reads such edges as they point")
                        .advise(Remedy::Undirected, "follows them both ways")
                })?;
                self.add(tag, ["source", "target"], Some(directed))?
            }
            (Some(Element::Graph { .. }), "hyperedge" | "locator") => {
                return Err(Fault::new(format!(
                    "GraphML's {name} is not supported; write plain edges in its place"
                )));
            }
            _ => Element::Other,
        })
    }

    /// One directed edge makes the graph directed, so an undirected one is always added both ways.
    fn add(
        &mut self,
        tag: &BytesStart,
        ends: [&str; 2],
        directed: Option<bool>,
    ) -> Parsed<Element> {
        let [from, to] = ends.map(|name| {
            let id = attribute(tag, name)?.filter(|id| !id.is_empty());
            id.ok_or_else(|| Fault::new(format!("expected an id in the attribute {name}")))
        });
        let (from, to) = (from?, to?);
        let [from, to] = [&from, &to].map(|id| self.ids.id(id.as_bytes()));
        let (from, to) = (from?, to?);
        self.edges.push(from, to)?;
        match directed {
            Some(true) => self.directed = Some(true),
            Some(false) if self.options.direction.is_none() => self.edges.push(to, from)?,
            _ => {}
        }
        Ok(Element::Part)
    }
}

fn attribute<'t>(tag: &'t BytesStart, name: &str) -> Parsed<Option<Cow<'t, str>>> {
    let found = tag
        .try_get_attribute(name)
        .map_err(quick_xml::Error::from)?;
    let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
    Ok(value.transpose()?)
}

/// An attribute that says yes or no, if the tag has it.
fn choice(tag: &BytesStart, name: &str, yes: &[&str], no: &[&str]) -> Parsed<Option<bool>> {
    let Some(value) = attribute(tag, name)? else {
        return Ok(None);
    };
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(&value));
    if !is_among(yes) && !is_among(no) {
        let wanted = format!("{} or {} for {name}", yes[0], no[0]);
        return Err(Fault::expected(wanted, Some(value.as_bytes())));
    }
    Ok(Some(is_among(yes)))
}

impl From<quick_xml::Error> for Fault {
    fn from(error: quick_xml::Error) -> Self {
        match error {
            quick_xml::Error::Io(error) => Arc::try_unwrap(error)
                .unwrap_or_else(|error| io::Error::new(error.kind(), error.to_string()))
                .into(),
            _ => {
                let cause = error.source().unwrap_or(&error).to_string();
                let cause: String = cause.chars().take(200).collect();
                let cause = cause.escape_debug();
                Self::new(format!("the XML is damaged or truncated: {cause}"))
            }
        }
    }
}

/// Counts the lines that the parser has taken, and limits the tag or text that it is gathering.
struct Tracked<R> {
    input: BufReader<R>,
    line: u64,
    event_bytes: usize,
}

impl<R: Read> BufRead for Tracked<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_bytes > MAX_LINE_BYTES {
            let mebibytes = MAX_LINE_BYTES >> 20;
            let reason = format!("a tag or a text is longer than the limit of {mebibytes} MiB");
            return Err(io::Error::new(io::ErrorKind::InvalidData, reason));
        }
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.input.buffer()[..length]).count() as u64;
        self.event_bytes += length;
        self.input.consume(length);
    }
}

impl<R: Read> Read for Tracked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
