package dev.bloomcrawl.pipeline.parse;

/** What later readers of a page need of its tree, from the least to the most. */
public enum TreeNeed {
    NONE,
    PLAIN,
    /** Its nodes must know their positions in the source. */
    WITH_POSITIONS
}
