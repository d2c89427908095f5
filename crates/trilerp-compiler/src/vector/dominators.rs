//! The dominator tree of a function whose blocks each come after those that dominate them.

use std::ops::Range;

use super::Function;

pub(super) fn predecessors(function: &Function) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); function.blocks.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        block.exit.targets().iter().for_each(|target| predecessors[target.index()].push(index));
    }
    predecessors
}

/// The entry stands as its own.
pub(super) fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents = vec![None; predecessors.len()];
    parents[0] = Some(0);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in 1..predecessors.len() {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)].unwrap_or(0));
                }
                a
            };
            let parent =
                predecessors[block].iter().copied().filter(|&from| parents[from].is_some()).reduce(common);
            let parent = parent.map(|parent| parent.min(block - 1));
            has_changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents.into_iter().map(|parent| parent.unwrap_or(0)).collect()
}

/// For each block, the interval that it and those which it dominates take in a walk of the tree.
pub(super) fn intervals(parents: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    (1..parents.len()).rev().for_each(|block| sizes[parents[block]] += sizes[block]);
    let mut starts = vec![0; parents.len()];
    let mut next_child = vec![1; parents.len()];
    for (block, &parent) in parents.iter().enumerate().skip(1) {
        starts[block] = next_child[parent];
        next_child[parent] += sizes[block];
        next_child[block] = starts[block] + 1;
    }
    starts.into_iter().zip(sizes).map(|(start, size)| start..start + size).collect()
}
