#pragma once

#include <span>
#include <vector>

/// What a set of projection angles covers. Angles are in radians, in any order and of any size.
namespace kodet::tomo {

/// Throws InputError unless there are 1 to max_angles angles, all finite.
void validate_angles(std::span<double const> angles);

/// Whether the angles go all the way round, without a wedge missing.
bool covers_full_turn(std::span<double const> angles);

/// Each projection's share of the back-projection's integral; they sum to pi. Evenly spaced angles get
/// equal shares, also with a repeated end angle. Others are weighted by their spacing within `period`,
/// which is pi where opposite projections see the same rays, and otherwise 2 pi.
std::vector<double> angle_weights(std::span<double const> angles, double period);

/// `angle` reduced to [0, period).
double folded(double angle, double period);

}  // namespace kodet::tomo
