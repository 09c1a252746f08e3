package dev.bloomcrawl.model;

import org.jspecify.annotations.Nullable;

/** One step that brings an index of chunks up to date. Programs do not implement this interface, as it may gain methods. */
public interface ChunkChange {
    /** Returns the {@linkplain Chunk#id id} to write or to delete. */
    String id();

    /** Returns the chunk to store under that id, or null if the id is to be deleted. */
    @Nullable
    Chunk chunk();
}
