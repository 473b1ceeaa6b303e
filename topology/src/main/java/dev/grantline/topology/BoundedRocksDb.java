package dev.grantline.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all RocksDB stores of the process one memory budget, however many there are. */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  private static final long BUDGET = Long.getLong("grantline.rocksdb.mib", 64) << 20;

  /** Half is kept for index blocks, since an evicted one is read again for every lookup. */
  private static final Cache BLOCKS = new LRUCache(BUDGET / 2, 0, false, 0.5);

  /** Accounted apart, since one large revocation overshoots and would push every block out. */
  private static final WriteBufferManager WRITE_BUFFERS =
      new WriteBufferManager(BUDGET / 2, new LRUCache(0));

  @Override
  public void setConfig(String store, Options options, Map<String, Object> config) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table
        .setBlockCache(BLOCKS)
        .setCacheIndexAndFilterBlocks(true)
        .setCacheIndexAndFilterBlocksWithHighPriority(true);
    options
        .setTableFormatConfig(table)
        .setWriteBufferManager(WRITE_BUFFERS)
        .setWriteBufferSize(BUDGET / 4)
        .setArenaBlockSize(256 << 10)
        .setCompressionType(CompressionType.LZ4_COMPRESSION);
  }

  @Override
  public void close(String store, Options options) {
    // The cache and the write buffers outlive any one store.
  }
}
