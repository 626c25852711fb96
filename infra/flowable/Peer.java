import com.zaxxer.hikari.HikariDataSource;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import org.flowable.common.engine.impl.identity.Authentication;
import org.flowable.engine.RuntimeService;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Flowable's REST application as its starter configures it. Java runs this file from source. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class Peer {
  public static void main(String[] arguments) {
    // The JDK keeps five connections to a server, and would open a new one for each call beyond those.
    System.setProperty("http.maxConnections", "100");
    SpringApplication.run(Peer.class, arguments);
  }

  /** It listens on loopback only, and takes the caller's word for who they are. */
  @Bean
  Filter actAsNamedUser() {
    return (request, response, chain) -> {
      Authentication.setAuthenticatedUserId(((HttpServletRequest) request).getHeader("X-User"));
      try {
        chain.doFilter(request, response);
      } finally {
        Authentication.setAuthenticatedUserId(null);
      }
    };
  }

  @Bean
  Domains domains() {
    return new Domains();
  }

  @Bean
  ExecutorPool executorPool(ThreadPoolTaskExecutor applicationTaskExecutor, HikariDataSource connections) {
    return new ExecutorPool(applicationTaskExecutor, connections);
  }

  @Bean
  Starter starter(RuntimeService runtime) {
    return new Starter(runtime);
  }

  /** Builds the backlog of the benchmark `jobs` many instances to a transaction, which is not timed. */
  public record Starter(RuntimeService runtime) {
    public void start(String key, int count) {
      for (int started = 0; started < count; started++) runtime.startProcessInstanceByKey(key, Map.of("amount", 1));
    }
  }

  /** The steps of a payment in the benchmark `split`. */
  public static class Domains {
    public void call(int port, String step, String id) throws IOException {
      var address = URI.create("http://127.0.0.1:" + port + "/" + step + "/" + id);
      var call = (HttpURLConnection) address.toURL().openConnection();
      call.setRequestMethod("POST");
      call.getInputStream().close();
    }
  }

  /** Lets `split` try several pools on one warm JVM. */
  public record ExecutorPool(ThreadPoolTaskExecutor threads, HikariDataSource connections) {
    public void resize(int size) {
      threads.setMaxPoolSize(Integer.MAX_VALUE);
      threads.setCorePoolSize(size);
      threads.setMaxPoolSize(size);
      // A job holds a connection while it calls, so callers are left as many as they have by default.
      connections.setMaximumPoolSize(Math.max(20, size + 12));
    }
  }
}
