// From this format on, the head_key, tail_key and pair_key of an arc are numbers. The same indexes hold them.
