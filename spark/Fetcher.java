import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Replaces the URLs among a task's slices by local copies, since only the JVM has Hadoop's file systems and their
 * credentials. The copy of a range is a sparse file with just the head and that range, at their true offsets, so the
 * binary reads it as it would the original.
 *
 * <p>The driver compiles this with Janino, which lacks lambdas, generics and try-with-resources.
 */
public class Fetcher implements Function {
  private SerializableConfiguration configuration;
  private long headSize;

  public void configure(Configuration configuration, long headSize) {
    this.configuration = new SerializableConfiguration(configuration);
    this.headSize = headSize;
  }

  /** Takes and returns a JSON list of slices. */
  public Object call(Object task) throws IOException {
    JsonNode slices = new ObjectMapper().readTree((String) task);
    for (int i = 0; i < slices.size(); i++) {
      ObjectNode slice = (ObjectNode) slices.get(i);
      if (slice.get("remote").asBoolean()) slice.put("path", fetch(slice).getAbsolutePath());
    }
    return slices.toString();
  }

  private File fetch(JsonNode slice) throws IOException {
    Path url = new Path(slice.get("path").asText());
    File copy = temporaryFile();
    FSDataInputStream from = url.getFileSystem(configuration.value()).open(url);
    RandomAccessFile to = new RandomAccessFile(copy, "rw");
    try {
      if (slice.get("begin").isNull()) {
        copyLines(from, to, 0, Long.MAX_VALUE);
      } else {
        long begin = slice.get("begin").asLong();
        copyLines(from, to, 0, headSize);
        // The byte before a range tells whether a line starts with it.
        copyLines(from, to, Math.max(begin - 1, to.length()), begin + slice.get("size").asLong());
      }
    } finally {
      from.close();
      to.close();
    }
    // Times without a year take theirs from it.
    copy.setLastModified(url.getFileSystem(configuration.value()).getFileStatus(url).getModificationTime());
    return copy;
  }

  /** Copies from `begin` to a line break at or past `end`, or to the end of the file. */
  private static void copyLines(FSDataInputStream from, RandomAccessFile to, long begin, long end)
      throws IOException {
    byte[] buffer = new byte[1 << 18];
    from.seek(begin);
    to.seek(begin);
    long offset = begin;
    for (int size = from.read(buffer); size >= 0; size = from.read(buffer)) {
      to.write(buffer, 0, size);
      for (long i = Math.max(end - offset, 0L); i < size; i++) {
        if (buffer[(int) i] == '\n') return;
      }
      offset += size;
    }
  }

  /** Spark deletes it with the task, or on the driver with the application. */
  private static File temporaryFile() {
    final File file = (File) SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2();
    if (TaskContext.get() != null) {
      TaskContext.get().addTaskCompletionListener(new TaskCompletionListener() {
        public void onTaskCompletion(TaskContext context) {
          file.delete();
        }
      });
    }
    return file;
  }
}
