"""Stars, small planets, black holes, comets and flashes, one by one; and the crowd of a large scene."""
