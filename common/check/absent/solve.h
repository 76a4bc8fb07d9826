// Older LeetGPU solutions include a header of this name, which they do not ship or need.
