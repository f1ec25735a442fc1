"""Values of the `lens_image` uniform: which part of the scenery a draw is for. `lensing/bend.glsl` has the same."""

UNBENT = 0  # all of it, where there is no lens
FRONT = 1  # what is nearer than the hole
PRIMARY, SECONDARY = 2, 3  # the two images of what is beyond it
TRACED = 4  # the one body whose image is ray traced
