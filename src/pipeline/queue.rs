use super::QueueMetrics;
use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

/// A bounded queue whose events carry their frame. Events of the frame that it is listening for are delivered,
/// older ones are thrown away, and later ones are held. Both ends sleep rather than poll.
///
/// ```
/// use ronin_render::pipeline::FrameQueue;
///
/// let queue = FrameQueue::new(8, 5);
/// queue.push(6, "held");
/// queue.push(4, "discarded");
/// queue.push(5, "delivered");
/// assert_eq!(queue.pop(), Some("delivered"));
/// queue.listen_for(6);
/// assert_eq!(queue.pop(), Some("held"));
/// ```
#[derive(Debug)]
pub struct FrameQueue<T> {
    capacity: usize,
    state: Mutex<QueueState<T>>,
    delivery: Condvar,
    room: Condvar,
}

#[derive(Debug)]
struct QueueState<T> {
    current: u32,
    events: BTreeMap<u32, VecDeque<T>>,
    length: usize,
    closed: bool,
    /// Threads asleep at either end. Waking nobody is still a system call.
    sleepers: usize,
    metrics: QueueMetrics,
}

impl<T> QueueState<T> {
    fn current_events(&self) -> usize {
        self.events.get(&self.current).map_or(0, VecDeque::len)
    }
}

impl<T> FrameQueue<T> {
    /// A queue for `capacity` events that is listening for `frame`.
    pub fn new(capacity: usize, frame: u32) -> Self {
        let metrics = QueueMetrics { capacity, ..QueueMetrics::default() };
        let state =
            QueueState { current: frame, events: BTreeMap::new(), length: 0, closed: false, sleepers: 0, metrics };
        Self { capacity, state: Mutex::new(state), delivery: Condvar::new(), room: Condvar::new() }
    }

    /// Adds an event, sleeping while the queue is full. So that later frames cannot lock the listener out, there
    /// is always room for one event of the current frame. Returns `false` if the queue is closed.
    pub fn push(&self, frame: u32, event: T) -> bool {
        let mut state = self.wait(&self.room, None, |state| {
            let starved = frame == state.current && state.current_events() == 0;
            state.length >= self.capacity && frame >= state.current && !starved
        });
        if frame < state.current {
            state.metrics.discarded += 1;
        } else if !state.closed {
            state.events.entry(frame).or_default().push_back(event);
            state.length += 1;
            state.metrics.peak_depth = state.metrics.peak_depth.max(state.length);
            if frame == state.current {
                wake(&state, &self.delivery);
            }
        }
        !state.closed
    }

    /// The oldest event of the current frame, sleeping until there is one. `None` once the queue is closed.
    pub fn pop(&self) -> Option<T> {
        self.pop_before(None)
    }

    /// The same, but it also gives `None` if it is still waiting at `expiry`.
    pub(super) fn pop_before(&self, expiry: Option<Instant>) -> Option<T> {
        let mut state = self.wait(&self.delivery, expiry, |state| state.current_events() == 0);
        if state.closed {
            return None;
        }
        let current = state.current;
        let event = state.events.get_mut(&current)?.pop_front()?;
        state.length -= 1;
        wake(&state, &self.room);
        Some(event)
    }

    /// Whether [`pop`](Self::pop) would sleep.
    pub(super) fn would_sleep(&self) -> bool {
        let state = self.lock();
        !state.closed && state.current_events() == 0
    }

    /// Moves on to `frame`, and throws away what is left of the frames before it.
    pub fn listen_for(&self, frame: u32) {
        let mut state = self.lock();
        while let Some(entry) = state.events.first_entry().filter(|entry| *entry.key() < frame) {
            let old = entry.remove().len();
            state.length -= old;
            state.metrics.discarded += old as u64;
        }
        state.current = frame;
        wake(&state, &self.room);
        wake(&state, &self.delivery);
    }

    /// Wakes everyone and refuses all further traffic.
    pub fn close(&self) {
        self.lock().closed = true;
        self.room.notify_all();
        self.delivery.notify_all();
    }

    /// How full it has been, and what it threw away.
    pub fn metrics(&self) -> QueueMetrics {
        self.lock().metrics
    }

    fn lock(&self) -> MutexGuard<'_, QueueState<T>> {
        crate::lock(&self.state)
    }

    fn wait(
        &self,
        signal: &Condvar,
        expiry: Option<Instant>,
        blocked: impl Fn(&QueueState<T>) -> bool,
    ) -> MutexGuard<'_, QueueState<T>> {
        let mut state = self.lock();
        state.sleepers += 1;
        let must_wait = |state: &mut QueueState<T>| !state.closed && blocked(state);
        let mut state = match expiry.map(|expiry| expiry.saturating_duration_since(Instant::now())) {
            None => signal.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner),
            Some(time) => signal.wait_timeout_while(state, time, must_wait).unwrap_or_else(PoisonError::into_inner).0,
        };
        state.sleepers -= 1;
        state
    }
}

fn wake<T>(state: &QueueState<T>, signal: &Condvar) {
    if state.sleepers > 0 {
        signal.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn a_full_queue_holds_its_writer_back() {
        let queue = FrameQueue::new(2, 0);
        thread::scope(|scope| {
            scope.spawn(|| (0..200).all(|event| queue.push(0, event)));
            assert!((0..200).all(|event| queue.pop() == Some(event)));
        });
        assert!(queue.metrics().peak_depth <= 2);
    }

    #[test]
    fn later_frames_cannot_lock_out_the_current_one() {
        let queue = FrameQueue::new(1, 0);
        assert!(queue.push(1, "later") && queue.push(0, "now"));
        assert_eq!(queue.pop(), Some("now"));
    }

    #[test]
    fn moving_on_discards_what_is_left() {
        let queue = FrameQueue::new(4, 0);
        assert!(queue.push(0, 'a') && queue.push(1, 'b') && queue.push(2, 'c'));
        queue.listen_for(2);
        queue.push(1, 'd');
        assert_eq!((queue.pop(), queue.metrics().discarded), (Some('c'), 3));
    }

    #[test]
    fn closing_wakes_both_ends() {
        let queue = FrameQueue::new(1, 0);
        queue.push(1, ());
        thread::scope(|scope| {
            let reader = scope.spawn(|| queue.pop());
            let writer = scope.spawn(|| queue.push(2, ()));
            queue.close();
            assert_eq!((reader.join().unwrap(), writer.join().unwrap()), (None, false));
        });
    }
}
