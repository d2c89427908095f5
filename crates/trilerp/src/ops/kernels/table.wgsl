// The cells of a map along the axes: for each axis of the source, one for each index of the destination.

// The texel of a point that gets the fill.
const OUTSIDE = -2147483600;

// Where each axis starts in the table, and its length.
var<uniform> table_starts: vec3u;
var<uniform> table_sides: vec3u;
var<storage, read_write> texels: array<i32>;
var<storage, read_write> fractions: array<Real>;
