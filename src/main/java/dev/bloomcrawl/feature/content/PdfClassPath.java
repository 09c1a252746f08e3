package dev.bloomcrawl.feature.content;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.logging.LogFactory;
import org.apache.fontbox.FontBoxFont;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.io.RandomAccessRead;
import org.slf4j.LoggerFactory;

/**
 * Builds the class path of {@link PdfProcess} from where this JVM found each library. Another JVM cannot read a library
 * that is inside another jar, as Spring Boot packs them, so such a library is copied out.
 */
final class PdfClassPath {
    /** One class of each library. A program may have replaced Commons Logging with a bridge to SLF4J. */
    private static final List<Class<?>> LIBRARIES = List.of(
            PdfProcess.class,
            Loader.class,
            FontBoxFont.class,
            RandomAccessRead.class,
            LogFactory.class,
            LoggerFactory.class);

    private PdfClassPath() {}

    static String build(Path scratch) throws IOException {
        StringJoiner classPath = new StringJoiner(File.pathSeparator);
        Set<String> locations = new HashSet<>();
        for (Class<?> type : LIBRARIES) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            URL location = source == null ? null : source.getLocation();
            if (location == null || locations.add(location.toString())) {
                File file = FileUtils.toFile(location);
                classPath.add(
                        file != null && file.exists()
                                ? file.toString()
                                : copyLibraryOf(type, scratch).toString());
            }
        }
        return classPath.toString();
    }

    private static Path copyLibraryOf(Class<?> type, Path scratch) throws IOException {
        String classFile = type.getName().replace('.', '/') + ".class";
        URL resource = type.getResource("/" + classFile);
        if (resource == null || !(resource.openConnection() instanceof JarURLConnection connection)) {
            throw new IOException(type.getName() + " was loaded from " + resource + ", which is in no folder or jar");
        }
        String entryName = connection.getEntryName();
        String prefix = entryName.substring(0, entryName.length() - classFile.length());
        Path copy = Files.createTempFile(scratch, "library", ".jar");
        // The class loader shares this jar, so it must stay open.
        JarFile jar = connection.getJarFile();
        try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.startsWith(prefix) && !entry.isDirectory() && !name.startsWith(prefix + "META-INF/")) {
                    out.putNextEntry(new JarEntry(name.substring(prefix.length())));
                    try (InputStream in = jar.getInputStream(entry)) {
                        in.transferTo(out);
                    }
                }
            }
        }
        return copy;
    }
}
