// Smooth labels: each label's indicator is interpolated linearly, and the greatest wins. Of equals, the least label does.

// The sampler is then `nearest`, and gives the labels at a cell's corners.
override SMOOTHS_LABELS = false;

fn likeliest_label(cell: Cell, item: Item) -> Value {
    const MOST_CORNERS = 8;
    let corners = 1u << AXES;
    var labels: array<Value, MOST_CORNERS>;
    var weights: array<Real, MOST_CORNERS>;
    for (var corner = 0u; corner < corners; corner++) {
        let step = (vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u);
        let shares = select(1 - cell.fraction, cell.fraction, step == vec3(1u));
        labels[corner] = sample_item(source, its_sampler, cell.texel + vec3i(step), vec3<Real>(), item);
        weights[corner] = shares.x * select(1, shares.y, AXES > 1) * select(1, shares.z, AXES > 2);
    }
    var best = labels[0];
    var most = Value();
    for (var corner = 0u; corner < corners; corner++) {
        var indicator = Value();
        for (var other = 0u; other < corners; other++) {
            indicator += select(Value(), Value(weights[other]), labels[other] == labels[corner]);
        }
        let wins = (indicator > most) | ((indicator == most) & (labels[corner] < best));
        best = select(best, labels[corner], wins);
        most = max(most, indicator);
    }
    return best;
}
