//! The record of one program, printed as it grows. `graph.py` reads it.

use core::{
    cell::{Cell, RefCell},
    fmt::Display,
    ops::Range,
};
use std::{collections::HashMap, format, println, string::String, thread_local, vec::Vec};

/// An operation's place in its program.
pub type Id = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub operation: String,
    /// The bits in a lane.
    pub width: usize,
    pub arguments: Vec<Id>,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    ids: HashMap<Node, Id>,
    /// The addresses of the buffers whose contents are unknowns.
    buffers: Vec<(&'static str, Range<usize>)>,
}

thread_local! {
    /// Twelve bits that tell a node's handle from a constant. A constant might hold them by chance,
    /// or scalar code might compute with a handle. Either makes the record depend on the tag, so
    /// `build.py` requires the same record for two tags.
    pub static TAG: Cell<u16> = const { Cell::new(0) };
    static GRAPH: RefCell<Graph> = RefCell::default();
}

pub fn begin_program(name: impl Display) {
    GRAPH.take();
    println!("program {name}");
}

pub fn record(operation: impl Into<String>, width: usize, arguments: &[Id]) -> Id {
    let node = Node { operation: operation.into(), width, arguments: arguments.into() };
    GRAPH.with_borrow_mut(|Graph { nodes, ids, .. }| {
        *ids.entry(node).or_insert_with_key(|node| {
            println!("node {} {width} {}", node.operation, joined(arguments));
            nodes.push(node.clone());
            nodes.len() - 1
        })
    })
}

pub fn node(id: Id) -> Option<Node> {
    GRAPH.with_borrow(|graph| graph.nodes.get(id).cloned())
}

/// A constant: one number for all lanes, or one for each.
pub fn constant(width: usize, lanes: &[u64]) -> Id {
    let is_splat = lanes.iter().all(|&lane| lane == lanes[0]);
    record(format!("constant:{}", joined(if is_splat { &lanes[..1] } else { lanes })), width, &[])
}

pub fn output(label: &str, id: Id) {
    println!("output {label} {id}");
}

/// Numbers that the program read or computed outside its vectors.
pub fn fact(label: &str, numbers: &[impl Display]) {
    println!("fact {label} {}", joined(numbers));
}

pub fn name_buffer<T>(name: &'static str, buffer: &[T]) {
    let Range { start, end } = buffer.as_ptr_range();
    GRAPH.with_borrow_mut(|graph| graph.buffers.push((name, start.addr()..end.addr())));
}

/// The named buffer in which `part` starts, and at which index.
pub fn place_of<T>(part: &[T]) -> Option<(&'static str, usize)> {
    let address = part.as_ptr().addr();
    GRAPH.with_borrow(|graph| {
        let (name, range) = graph.buffers.iter().find(|(_, range)| range.contains(&address))?;
        Some((*name, (address - range.start) / size_of::<T>()))
    })
}

fn joined(numbers: &[impl Display]) -> String {
    numbers.iter().map(|number| format!("{number}")).collect::<Vec<_>>().join(",")
}
