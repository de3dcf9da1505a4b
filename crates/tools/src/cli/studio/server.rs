//! Serves the page and its requests, to a browser on this machine that has the secret, and to no other site in it.

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use include_dir::Dir;
use quipwright_lang::limits;

use super::router::Router;

/// With trusted types required, the browser itself refuses to turn a string into markup. The editor's marks are `data:` images.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
const GUARDS: [(HeaderName, &str); 5] = [
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];
/// As much as the main thread of every other command has.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn serve(
    listener: TcpListener,
    secret: &str,
    page: &'static Dir<'static>,
    router: Router,
) -> io::Result<()> {
    let routes = axum::Router::new()
        .route(&format!("/{secret}/ask"), post(ask))
        .route(&format!("/{secret}/"), get(move || file(page, "index.html".to_owned())))
        .route(&format!("/{secret}/{{*name}}"), get(move |Path(name)| file(page, name)))
        .fallback((StatusCode::FORBIDDEN, "open the whole address that `quip studio` has printed"))
        .layer(DefaultBodyLimit::max(limits::STUDIO_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(Arc::new(Mutex::new(router)));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// A foreign Host is a site that has pointed its own name at this machine. A foreign Origin is a site that calls it outright.
fn is_from_the_page(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let address = value.to_str().ok().and_then(|text| text.strip_prefix(scheme)).unwrap_or_default();
        let (name, given) = address.split_once(':').unwrap_or((address, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    headers.contains_key(header::HOST)
        && headers.get_all(header::HOST).iter().all(|host| is_own(host, ""))
        && headers.get_all(header::ORIGIN).iter().all(|origin| is_own(origin, "http://"))
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = if is_from_the_page(request.headers(), port) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "the studio answers only its own page").into_response()
    };
    response.headers_mut().extend(GUARDS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn file(page: &'static Dir<'static>, name: String) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match page.get_file(&name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.contents()).into_response(),
        None => (StatusCode::NOT_FOUND, "the studio has no such page").into_response(),
    }
}

async fn ask(State(router): State<Arc<Mutex<Router>>>, headers: HeaderMap, request: String) -> Response {
    const JSON: &str = "application/json";
    // No form can send this type, so it also stops a browser that names no Origin.
    if !headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(JSON.as_bytes())) {
        return (StatusCode::UNSUPPORTED_MEDIA_TYPE, "a request has to be `application/json`").into_response();
    }
    let answer = move || router.lock().unwrap_or_else(PoisonError::into_inner).answer(&request);
    match tokio::task::spawn_blocking(answer).await {
        Ok(reply) => ([(header::CONTENT_TYPE, JSON)], reply).into_response(),
        Err(bug) => (StatusCode::INTERNAL_SERVER_ERROR, format!("this is a bug in Quipwright: {bug}")).into_response(),
    }
}
